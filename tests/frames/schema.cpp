// The schema and the manual must say what the loader does. The loader lists what it accepts whenever it refuses
// something, so each part of every_key.json is spoiled in turn, and that list is held against them.
#include <nlohmann/json.hpp>
#include <set>

#include "tests/frames/scratch.hpp"

namespace glassbox::testing {
namespace {

class SchemaWalk {
    using Json = nlohmann::json;
    using Words = std::set<std::string>;

public:
    /// Returns the lists of keys and of values in the schema that the frame never reached.
    std::vector<std::string> run() {
        visit(schema_, frame_);
        std::vector<std::string> missed;
        find_missed(schema_, missed);
        return missed;
    }

private:
    Words choices_after(Json& value, const Json& spoiled) {
        Json original = std::exchange(value, spoiled);
        std::string message;
        try {
            parse_frame(frame_.dump(), every_key_frame, {.modules = &modules_});
        } catch (const Error& error) {
            message = error.what();
        }
        value.swap(original);
        return choices_in(message);
    }

    static Words choices_in(const std::string& message) {
        const std::size_t list = message.find("(one of: "), nearest = message.find("did you mean '");
        REQUIRE(nearest != std::string::npos);
        std::istringstream text(list != std::string::npos ? message.substr(list + 9) : message.substr(nearest + 14));
        Words words;
        for (std::string word; text >> word;) words.insert(word.substr(0, word.find_first_of(",)'")));
        return words;
    }

    void check_words(const Json& rule, const Words& in_schema, const Words& in_loader) {
        seen_.insert(&rule);
        CHECK(in_schema == in_loader);
        for (const std::string& word : in_loader) {
            CAPTURE(word);
            CHECK(manual_.find('`' + word + '`') != std::string::npos);
        }
    }

    void visit(const Json& rule, Json& value) {
        if (rule.contains("$ref"))
            visit(schema_.at(Json::json_pointer(rule["$ref"].get<std::string>().substr(1))), value);
        if (rule.contains("anyOf"))
            for (const Json& option : rule["anyOf"]) visit(option, value);
        if (rule.contains("enum") && value.is_string())
            check_words(rule, rule["enum"].get<Words>(), choices_after(value, "spoiled"));
        if (rule.contains("items") && value.is_array())
            for (Json& item : value) visit(rule["items"], item);
        if (!rule.contains("additionalProperties") || !value.is_object()) return;

        if (rule.contains("properties")) {
            Words keys;
            for (const auto& property : rule["properties"].items()) keys.insert(property.key());
            Json spoiled = value;
            spoiled["spoiled"] = 0;
            check_words(rule, keys, choices_after(value, spoiled));
        }
        for (const auto& member : value.items())
            visit(rule.contains("properties") ? rule["properties"].at(member.key()) : rule["additionalProperties"],
                  member.value());
    }

    void find_missed(const Json& rule, std::vector<std::string>& missed) const {
        const bool lists_words = rule.contains("properties") || (rule.contains("enum") && rule["enum"][0].is_string());
        if (lists_words && !seen_.contains(&rule)) missed.push_back(rule.dump());
        if (rule.is_structured())
            for (const Json& part : rule) find_missed(part, missed);
    }

    const Json schema_ = Json::parse(read_file(source_folder / "notes/frame.schema.json"));
    const std::string manual_ = read_file(source_folder / "notes/frame-files.md");
    Json frame_ = Json::parse(read_file(every_key_frame));
    ModuleCache modules_;
    std::set<const Json*> seen_;
};

}  // namespace

TEST_CASE("the schema and the manual have the keys and values that the loader accepts") {
    const std::vector<std::string> missed = SchemaWalk().run();
    CAPTURE(missed);
    CHECK(missed.empty());
}

}  // namespace glassbox::testing
